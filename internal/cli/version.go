package cli

import (
	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/version"
)

func (a *app) versionCommand() *cobra.Command {
	var short bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		RunE: func(*cobra.Command, []string) error {
			v := version.String()
			return emit(a, map[string]string{"name": "tandem", "version": v}, func(p *page) {
				if short {
					p.line("%s", v)
				} else {
					p.line("td version %s (Tandem)", v)
				}
			})
		},
	}
	cmd.Flags().BoolVar(&short, "short", false, "print the version alone")
	ignoreFlags(cmd, "check")
	return cmd
}
