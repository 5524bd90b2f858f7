package sdk

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/kballard/go-shellquote"
)

// launcher stands in for bin/go. Makefiles such as CoreDNS's export a GOTOOLCHAIN, which outweighs go.env, and
// would make go switch to a stock toolchain without a word. It calls no other program unless it is behind a link.
const launcher = `#!/bin/sh
# Runs this Go, which presize has patched, whatever other Go the environment names.
release=%s
case "$GOTOOLCHAIN" in
"" | local* | auto | path | "$release" | "$release"+*) ;;
*) echo "presize: building with the patched $release, and not with GOTOOLCHAIN=$GOTOOLCHAIN" >&2 ;;
esac
export GOTOOLCHAIN=local
unset GOROOT
self=$0
if [ -L "$self" ]; then
	self=$(readlink -f "$self")
fi
exec "${self%%/*}/../pkg/tool/go" "$@"
`

// addLauncher moves go itself to a place from which it still finds its GOROOT.
func addLauncher(root, goVersion string) error {
	if runtime.GOOS == "windows" {
		return nil // it can't run a script in the place of go.exe
	}
	command := filepath.Join(root, "bin", "go")
	if err := os.Rename(command, filepath.Join(root, "pkg", "tool", "go")); err != nil {
		return err
	}
	release, _, _ := strings.Cut(goVersion, " ")
	return os.WriteFile(command, fmt.Appendf(nil, launcher, shellquote.Join(release)), 0o777)
}
