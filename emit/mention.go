package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/liftgen/liftgen/internal/lift"
)

// mentionSources refers to each unexported source, since nothing else may.
func (f *file) mentionSources(twins []*lift.Twin) {
	var sources []*types.Func
	for _, twin := range twins {
		if !twin.Source.Exported() && !slices.Contains(sources, twin.Source) {
			sources = append(sources, twin.Source)
		}
	}
	if len(sources) == 0 {
		return
	}
	f.Comment(`Linters should not call a source unused. If one is undefined, run "go generate".`)
	for _, source := range sources {
		f.Add(f.mention(source))
	}
	f.Line()
}

// mention returns a blank declaration that uses fn. A generic function needs
// type arguments, and only type parameters like its own are sure to suit.
func (f *file) mention(fn *types.Func) jen.Code {
	params := fn.Signature().TypeParams()
	if receiver := lift.ReceiverType(fn); receiver != nil {
		params = receiver.Origin().TypeParams()
	}
	if params.Len() == 0 {
		return jen.Var().Id("_").Op("=").Add(f.functionValue(fn, fn.Name(), nil))
	}
	var decls []jen.Code
	var args []types.Type
	for p := range params.TypeParams() {
		constraint := p.Constraint()
		if p.Obj().Name() == "_" {
			p = types.NewTypeParam(types.NewTypeName(0, nil, f.taken.claim("Blank"), nil), constraint)
		}
		decls, args = append(decls, f.goType(p).Add(f.goType(constraint))), append(args, p)
	}
	use := jen.Id("_").Op("=").Add(f.functionValue(fn, fn.Name(), args))
	return jen.Func().Id("_").Types(decls...).Params().Block(use).Line()
}
