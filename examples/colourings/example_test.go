package colourings_test

import (
	"fmt"

	"github.com/liftgen/liftgen/examples/colourings"
)

func ExamplePrism() {
	fmt.Println(colourings.Prism(3))
	fmt.Println(colourings.Prism(1_000_000))
	// Output:
	// 12
	// 999991000033999933000066999974000000
}
