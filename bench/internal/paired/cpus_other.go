//go:build !linux

package paired

import "errors"

func onCPUs(int, func() error) error {
	return errors.New("keeping programs on the same CPUs needs Linux")
}
