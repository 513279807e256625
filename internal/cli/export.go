package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) exportCommand() *cobra.Command {
	var (
		markdown bool
		issues   []string
		output   string
	)
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Write out the whole history, as JSON that td imports or as Markdown",
		Example: "  td export -o backup.json\n  td export --format md --task td-a1b2c3",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			archive, err := project.Archives().Export(ctx, issues...)
			if err != nil {
				return err
			}
			write := archive.WriteJSON
			if markdown {
				write = archive.WriteMarkdown
			}
			switch {
			case output != "" && output != "-":
				return a.exportTo(output, project.StoreDir(), len(archive.Issues), write)
			case markdown && a.json:
				var document strings.Builder
				return errors.Join(write(&document), a.emitJSON(map[string]string{"markdown": document.String()}))
			default:
				return write(a.Stdout)
			}
		}),
	}
	flags := cmd.Flags()
	flags.VarP(parsed(&markdown, "json|md", isMarkdown), "format", "f", "json (the default), or md for people to read")
	flags.Var(parsedList(&issues, "id", verbatim[string]), "task", "only this issue (repeatable)")
	flags.StringVarP(&output, "output", "o", "", "write to this `file`, and not to stdout")
	aliasFlags(cmd, map[string][]string{"task": {"issue", "id"}})
	ignoreFlags(cmd, "all")
	return cmd
}

func isMarkdown(format string) (bool, error) {
	switch strings.ToLower(format) {
	case "json":
		return false, nil
	case "md", "markdown":
		return true, nil
	default:
		return false, fault.New(fault.Usage, "unknown format %q", format).WithHint("use json or md")
	}
}

func (a *app) exportTo(path, storeDir string, issues int, write func(io.Writer) error) error {
	type answer struct {
		Action string `json:"action"`
		Path   string `json:"path"`
		Issues int    `json:"issues"`
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target, _ = filepath.Abs(resolved)
		if filepath.Dir(target) == storeDir && filepath.Ext(target) != ".json" && filepath.Ext(target) != ".md" {
			return fault.New(fault.Forbidden, "%s is part of the store", path).WithHint("export to another file")
		}
	}
	if err := replaceFile(target, write); err != nil {
		return fault.New(fault.Failed, "cannot write %s: %w", path, err)
	}
	return emit(a, answer{"exported", path, issues}, func(p *page) {
		p.line("EXPORTED %s to %s", text.Count(issues, "issue"), path)
	})
}

// replaceFile leaves an earlier export in place until the new one is whole.
func replaceFile(path string, write func(io.Writer) error) error {
	draft, mode := path+".part-"+strconv.Itoa(os.Getpid()), os.FileMode(0o666)
	if old, err := os.Stat(path); err == nil && !old.Mode().IsRegular() {
		draft = path // a device or a pipe
	} else if err == nil {
		mode = old.Mode()
	}
	f, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	if draft == path {
		return errors.Join(write(f), f.Close())
	}
	if err := errors.Join(write(f), f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return os.Rename(draft, path)
}
