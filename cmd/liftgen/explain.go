package main

import "github.com/liftgen/liftgen/internal/load"

func (c *command) explain(dirs []*load.Dir) int { return 0 }
