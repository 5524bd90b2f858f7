package core

import (
	"fmt"
	"testing"
)

const (
	mib = 1 << 20

	otherMounts = "22 1 0:21 / /proc rw,nosuid shared:5 - proc proc rw\n" +
		"31 25 0:27 / /sys/fs/cgroup/cpu rw shared:9 - cgroup cgroup rw,cpu,cpuacct\n"
	v2Mount = "30 25 0:26 / /sys/fs/cgroup rw,nosuid shared:4 master:2 - cgroup2 cgroup2 rw,nsdelegate\n"
	v1Mount = "32 25 0:28 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"
)

var cgroupCases = []struct {
	name, groups, mounts string
	files                map[string]string
	want                 uint64
}{
	{"no cgroups", "", otherMounts, nil, NoLimit},
	{"not mounted", "0::/\n", otherMounts, nil, NoLimit},
	{"v2 without a limit", "0::/\n", v2Mount, map[string]string{"/sys/fs/cgroup/memory.max": "max\n"}, NoLimit},
	{"v2 in a namespace", "0::/\n", otherMounts + v2Mount, map[string]string{
		"/sys/fs/cgroup/memory.max": "134217728\n",
	}, 128 * mib},
	{"v2 with the limit further up", "0::/pods/pod:1/app\n", v2Mount, map[string]string{
		"/sys/fs/cgroup/pods/memory.max":           "1073741824\n",
		"/sys/fs/cgroup/pods/pod:1/memory.max":     "268435456\n",
		"/sys/fs/cgroup/pods/pod:1/app/memory.max": "max\n",
	}, 256 * mib},
	{"v2 with only memory.high", "0::/app\n", v2Mount, map[string]string{
		"/sys/fs/cgroup/app/memory.max":  "max\n",
		"/sys/fs/cgroup/app/memory.high": "67108864\n",
	}, 64 * mib},
	{"v2 with a lower memory.high further up", "0::/slice/app\n", v2Mount, map[string]string{
		"/sys/fs/cgroup/slice/memory.high":     "33554432\n",
		"/sys/fs/cgroup/slice/app/memory.max":  "134217728\n",
		"/sys/fs/cgroup/slice/app/memory.high": "max\n",
	}, 32 * mib},
	{"v2 with memory.high above memory.max", "0::/app\n", v2Mount, map[string]string{
		"/sys/fs/cgroup/app/memory.max":  "134217728\n",
		"/sys/fs/cgroup/app/memory.high": "268435456\n",
	}, 128 * mib},
	{"v2 outside its namespace", "0::/../other\n", v2Mount, map[string]string{
		"/sys/fs/cgroup/memory.max": "134217728\n",
	}, NoLimit},
	{"v1 without a limit", "4:memory:/\n", v1Mount, map[string]string{
		"/sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
	}, NoLimit},
	{"v1 beside v2", "5:cpu,cpuacct:/x\n4:memory:/a/b\n0::/y\n", otherMounts + v2Mount + v1Mount, map[string]string{
		"/sys/fs/cgroup/y/memory.max":                     "1048576\n",
		"/sys/fs/cgroup/memory/a/memory.limit_in_bytes":   "67108864\n",
		"/sys/fs/cgroup/memory/a/b/memory.limit_in_bytes": "134217728\n",
	}, 64 * mib},
	{
		"v1 with the limit above the mount", "4:memory:/docker/id\n",
		"32 25 0:28 /docker/idle /wrong rw - cgroup cgroup rw,memory\n" +
			`33 25 0:28 /docker/id /my\040groups ro - cgroup cgroup rw,hugetlb,memory` + "\n",
		map[string]string{
			"/my groups/memory.limit_in_bytes": "9223372036854771712\n",
			"/my groups/memory.stat":           "cache 5\nhierarchical_memory_limit 33554432\n",
		}, 32 * mib,
	},
}

func limitOf(groups, mounts string, others func(path string) string) uint64 {
	return findCgroupLimit(func(path string) string {
		switch path {
		case "/proc/self/cgroup":
			return groups
		case "/proc/self/mountinfo":
			return mounts
		}
		return others(path)
	})
}

func TestCgroupLimit(t *testing.T) {
	for _, c := range cgroupCases {
		if got := limitOf(c.groups, c.mounts, func(path string) string { return c.files[path] }); got != c.want {
			t.Errorf("%s: the limit is %d, want %d", c.name, got, c.want)
		}
	}
}

func FuzzCgroupLimit(f *testing.F) {
	for _, c := range cgroupCases {
		f.Add(c.groups, c.mounts, "1048576\n")
	}
	f.Fuzz(func(t *testing.T, groups, mounts, content string) {
		got := limitOf(groups, mounts, func(string) string { return content })
		inFiles := got == parseLimit(content) || got == statistic(content, "hierarchical_memory_limit")
		if got != NoLimit && !inFiles {
			t.Errorf("the limit is %d, which no file has", got)
		}
	})
}

func TestHasProcessLimit(t *testing.T) {
	const layout = "Limit                     Soft Limit           Hard Limit           Units     \n" +
		"Max data size             %-20s unlimited            bytes     \n" +
		"Max stack size            8388608              unlimited            bytes     \n" +
		"Max address space         %-20s 7                    bytes     \n"
	for file, want := range map[string]bool{
		"": false,
		fmt.Sprintf(layout, "unlimited", "unlimited"):  false,
		fmt.Sprintf(layout, "838860800", "unlimited"):  true,
		fmt.Sprintf(layout, "unlimited", "4294967296"): true,
	} {
		if got := isUnderUlimit(func(string) string { return file }); got != want {
			t.Errorf("got %v for\n%s", got, file)
		}
	}
}
