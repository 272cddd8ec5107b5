package lint

import "github.com/liftgen/liftgen/rt"

var _ = rt.Subsets(3)
