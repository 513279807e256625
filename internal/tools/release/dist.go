package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/tandem/tandem/internal/cli"
)

const versionVariable = "github.com/tandem/tandem/internal/version.stamp"

// dist writes an archive for each target, as "linux/amd64", into dir. It runs at
// the root of the module.
func dist(dir, version string, targets []string, log io.Writer) error {
	if version == "" {
		return errors.New("there is no version in git: name one with make dist VERSION=v1.2.3")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, target := range targets {
		name, archive, err := pack(target, version)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), archive, 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Fprintln(log, filepath.Join(dir, name))
	}
	return os.WriteFile(filepath.Join(dir, "checksums.txt"), checksums.Bytes(), 0o666)
}

// pack returns one target's archive, which unpacks into a directory of its name.
func pack(target, version string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "tandem-dist-")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()

	system, architecture, _ := strings.Cut(target, "/")
	program, extension, write := "td", ".tar.gz", writeTarball
	if system == "windows" {
		program, extension, write = "td.exe", ".zip", writeZip
	}
	content := filepath.Join(stage, "content")
	if err := build(filepath.Join(content, program), system, architecture, version); err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("tandem_%s_%s_%s", version, system, architecture)
	if err := writeExtras(content, cli.Tree(), version); err != nil {
		return "", nil, err
	}
	if err := os.Rename(content, filepath.Join(stage, name)); err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	err = write(&packed, os.DirFS(stage))
	return name + extension, packed.Bytes(), err
}

func build(path, system, architecture, version string) error {
	linkerFlags := "-s -w -X " + versionVariable + "=" + version
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags", linkerFlags, "-o", path, "./cmd/td")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}

// writeExtras adds all that an archive holds but the program.
func writeExtras(dir string, root *cobra.Command, version string) error {
	completions, manual := filepath.Join(dir, "completions"), filepath.Join(dir, "man", "man1")
	root.DisableAutoGenTag = true
	return errors.Join(
		os.MkdirAll(completions, 0o777),
		root.GenBashCompletionFileV2(filepath.Join(completions, "td.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_td")),
		root.GenFishCompletionFile(filepath.Join(completions, "td.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "td.ps1")),
		os.MkdirAll(manual, 0o777),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "Tandem " + version, Manual: "Tandem"}, manual),
		os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs")),
		copyFile("README.md", dir),
		copyFile("LICENSE", dir),
	)
}

func copyFile(name, dir string) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), data, 0o666)
}
