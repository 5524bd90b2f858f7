package main

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/lab"
	"github.com/presize-dev/presize/internal/render"
)

func runLab(args []string, stdout, stderr io.Writer) error {
	flags := newFlagSet()
	out := outputFlags(flags, "text", "json", "html")
	gcflags := flags.String("gcflags", "", "")
	names, err := parseAnywhere(flags, args)
	if err != nil {
		return err
	}
	if err := out.check(); err != nil {
		return err
	}
	for i, name := range names {
		names[i] = strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(lab.Names(), names[i]) {
			return wrongCall("no experiment %q: there are %s", name, strings.Join(lab.Names(), ", "))
		}
	}
	if len(names) == 0 {
		names = lab.Names()
	}

	var results *lab.Results
	err = inWorkspace(stderr, func(ctx context.Context, w workspace) (err error) {
		options := lab.Options{
			Presize:  w.self,
			GCFlags:  *gcflags,
			Dir:      w.dir,
			Progress: func(doing string) { w.progress.show(doing, 0) },
		}
		results, err = lab.Run(ctx, names, options)
		return err
	})
	if err != nil {
		return err
	}
	return out.write(stdout, func(w io.Writer, width int) error {
		switch out.format {
		case "json":
			return render.JSON(w, results)
		case "html":
			return lab.HTML(w, results)
		default:
			return lab.Text(w, results, width)
		}
	})
}
