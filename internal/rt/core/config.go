package core

import "github.com/presize-dev/presize/internal/rt/core/settings"

// Stamp is set by the linker. Its last line is the settings baked in with -set.
var Stamp string

// Config is the settings in effect. It is written only before any goroutine runs.
var Config settings.Settings

// CacheLine is the padding that keeps other variables' writes away from one.
const CacheLine = 128

// Init reads the settings. It runs after the heap and the environment are set up, and before the
// other features' Init. It may allocate.
func Init(builtIn settings.Parts) {
	s, _ := settings.Parse(settings.Defaults(), bakedSettings())
	if !isSecureMode() {
		var mistake string
		s, mistake = settings.Parse(s, gogetenv("PRESIZE"))
		if mistake != "" && s.Off {
			print("presize: sizing is off; ignoring a part of PRESIZE: ", mistake, "\n")
		} else if mistake != "" {
			print("presize: ignoring a part of PRESIZE: ", mistake, "\n")
		}
	}
	if warning := s.Warning(); warning != "" {
		print("presize: ", warning, "\n")
	}
	var missing string
	Config, missing = s.InEffect().Within(builtIn)
	if missing != "" {
		print("presize: ignoring what this binary was built without; rebuild with -set ", missing, "\n")
	}
	if Config.Announce {
		AnnouncedVersion = announced(buildVersion)
	}
	if !Config.Off {
		CgroupLimit = findCgroupLimit(readSystemFile)
	}
	initBudget()
}

func bakedSettings() (lastLine string) {
	for lines := Stamp; lines != ""; {
		lastLine = next(&lines, "\n")
	}
	return lastLine
}
