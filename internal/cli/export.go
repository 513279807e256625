package cli

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/atomicfile"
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
				if err := write(&document); err != nil {
					return err
				}
				return a.emitJSON(map[string]string{"markdown": document.String()})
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

// exportTo writes an export to a file. An earlier export stays in place until the new one is whole.
func (a *app) exportTo(path, storeDir string, issues int, write func(io.Writer) error) error {
	type answer struct {
		Action string `json:"action"`
		Path   string `json:"path"`
		Issues int    `json:"issues"`
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		// The file exists. An earlier export may be replaced, but not one of the store's own files, such as the log.
		target, _ = filepath.Abs(resolved)
		isExport := filepath.Ext(target) == ".json" || filepath.Ext(target) == ".md"
		if filepath.Dir(target) == storeDir && !isExport {
			return fault.New(fault.Forbidden, "%s is part of the store", path).WithHint("export to another file")
		}
	}
	if err := atomicfile.Rewrite(target, write); err != nil {
		return fault.New(fault.Failed, "cannot write %s: %w", path, err)
	}
	return emit(a, answer{"exported", path, issues}, func(p *page) {
		p.line("EXPORTED %s to %s", text.Count(issues, "issue"), path)
	})
}
