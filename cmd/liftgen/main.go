package main

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/liftgen/liftgen/analyzer"
	"github.com/liftgen/liftgen/emit"
	"github.com/liftgen/liftgen/internal/lift"
	"github.com/liftgen/liftgen/internal/load"
)

func main() {
	args := os.Args[1:]
	if len(args) > 0 && (args[0] == "-flags" || args[0] == "-V=full" || strings.HasSuffix(args[len(args)-1], ".cfg")) {
		unitchecker.Main(analyzer.Analyzer)
	}
	dirs, err := load.Dirs("", args...)
	if err != nil {
		panic(err)
	}
	status := 0
	for _, d := range dirs {
		for _, e := range d.Errors {
			fmt.Println(e)
			status = 1
		}
		for _, p := range d.Packages {
			for _, f := range lift.Files(p.Package) {
				for _, d := range f.Diagnostics {
					fmt.Printf("%v: %s\n", p.Fset.Position(d.Pos), d.Message)
					status = 1
				}
				if len(f.Diagnostics) == 0 && len(f.Twins) > 0 {
					text, err := emit.File(f)
					if err != nil {
						panic(err)
					}
					os.WriteFile(lift.OutputPath(p.Fset.Position(f.Syntax.Pos()).Filename), text, 0o666)
				}
			}
		}
	}
	os.Exit(status)
}
