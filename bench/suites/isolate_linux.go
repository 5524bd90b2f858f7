package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/presize-dev/presize/internal/process"
)

// A new namespace's loopback is down, and only a process inside can bring it up. So this
// program starts itself there under this name, does that, and becomes the command.
const isolatedName = "presize-suites-isolated"

// isolatedCommand returns a command whose network has only a loopback of its own. Its user
// namespace lets any user make that, and takes root's rights over the machine from root.
func isolatedCommand(ctx context.Context, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/proc/self/exe", argv...)
	cmd.Args[0] = isolatedName
	signal := process.Group(cmd)
	cmd.Cancel = func() error {
		signal(os.Kill)
		return nil
	}
	cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET
	cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
	cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	return cmd
}

// checkIsolation finds out, before anything is built, whether commands can be isolated.
func checkIsolation(ctx context.Context) error {
	if out, err := isolatedCommand(ctx, "true").CombinedOutput(); err != nil {
		return fmt.Errorf("the tests need a user and a network namespace, which a container, AppArmor "+
			"or the sysctl user.max_user_namespaces may forbid: %w\n%s", err, out)
	}
	return nil
}

// becomeIsolatedIfAsked returns only in a process that isolatedCommand did not start.
func becomeIsolatedIfAsked() {
	if os.Args[0] != isolatedName {
		return
	}
	if err := raiseLoopback(); err != nil {
		log.Fatalf("bringing up loopback: %v", err)
	}
	log.Fatal(process.Become(os.Args[1:]))
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
