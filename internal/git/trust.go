package git

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/sys/disk"
)

// Trust records that a shell command was configured in this very repository. The
// record is in the git directory, which a clone never brings along.
func (r *Repo) Trust(setting, command string) error {
	record := r.trustRecord(setting, command)
	if err := os.MkdirAll(filepath.Dir(record), 0o777); err != nil {
		return r.writeFailed(err)
	}
	return r.writeFailed(os.WriteFile(record, nil, 0o666))
}

// Trusts reports whether Trust was called with this setting and command.
func (r *Repo) Trusts(setting, command string) bool {
	return disk.Exists(r.trustRecord(setting, command))
}

func (r *Repo) trustRecord(setting, command string) string {
	return filepath.Join(r.CommonDir, "td-trusted", fmt.Sprintf("%s-%x", setting, sha256.Sum256([]byte(command))))
}
