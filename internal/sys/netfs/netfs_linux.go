package netfs

import "golang.org/x/sys/unix"

// Kind names the network file system that holds path. It is empty for a local one.
func Kind(path string) (string, error) {
	var fs unix.Statfs_t
	if err := unix.Statfs(path, &fs); err != nil {
		return "", err
	}
	kinds := map[uint32]string{
		unix.NFS_SUPER_MAGIC:  "NFS",
		unix.SMB_SUPER_MAGIC:  "SMB",
		unix.SMB2_SUPER_MAGIC: "SMB",
		unix.CIFS_SUPER_MAGIC: "SMB",
		unix.AFS_SUPER_MAGIC:  "AFS",
		unix.AFS_FS_MAGIC:     "AFS",
		unix.CEPH_SUPER_MAGIC: "Ceph",
		unix.V9FS_MAGIC:       "9P",
	}
	return kinds[uint32(fs.Type)], nil
}
