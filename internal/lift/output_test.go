package lift

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSourcePath(t *testing.T) {
	for _, source := range []string{"m.go", "m_test.go", "m_linux.go", "m_linux_amd64_test.go", "m_arm_linux.go", "m_lift.go", "linux.go", "m_test_linux.go"} {
		assert.Equal(t, source, SourcePath(OutputPath(source)))
		assert.NotEmpty(t, SourcePath(TestPath(source)), source)
	}
	for _, name := range []string{"fast.go", "lift.go", "m_lift_old.go", "m_lift copy.go", "m_liftcheck.go", "m_lifted.go", "m_test.go"} {
		assert.Empty(t, SourcePath(name), name)
	}
}
