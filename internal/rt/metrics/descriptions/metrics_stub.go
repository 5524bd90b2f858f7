package descriptions

import "runtime/metrics"

// This file lists all that descriptions uses of runtime/metrics. It is left out of the patch.

// Description is that package's own.
type Description = metrics.Description

// KindUint64 is that package's own.
const KindUint64 = metrics.KindUint64
