package benchmarks

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
)

const (
	cLuaProgram = "lua5.4"
	// C Lua runs cLuaTicks ticks after every cLuaEvery steps of the trial.
	cLuaEvery, cLuaTicks = 6 * ticksPerRound, 5
)

// cLuaDriver reads the entities, calls rule for each on every tick, and prints
// the seconds of its median tick and the sum of all values. The function gets
// plain tables from arrays, which is the quickest way that C Lua has.
const cLuaDriver = `
Time = { Delta = %v }
local positions, velocities, manas, count = {}, {}, {}, %d
for i = 1, count do
  local x, y, vx, vy, mana = io.read("n", "n", "n", "n", "n")
  positions[i], velocities[i], manas[i] = { x = x, y = y }, { x = vx, y = vy }, { current = mana }
end
local times, sum = {}, 0
for tick = 1, %d do
  local start = os.clock()
  for i = 1, count do rule(%s) end
  times[tick] = os.clock() - start
end
table.sort(times)
for i = 1, count do sum = sum + positions[i].x + positions[i].y + velocities[i].x + velocities[i].y + manas[i].current end
print(string.format("%%.9f %%.17g", times[(#times + 1) // 2], sum))`

// addCLua makes a trial run the same function in C Lua between its own steps, if that is installed.
func addCLua(trial *Trial, r luaRule, entities int) {
	program, err := exec.LookPath(cLuaProgram)
	if err != nil {
		return
	}
	arguments := strings.NewReplacer("pos", "positions[i]", "vel", "velocities[i]", "mana", "manas[i]").Replace(r.params)
	scenario := r.function() + fmt.Sprintf(cLuaDriver, delta, entities, cLuaTicks, arguments)
	var input []byte
	var wantSum float64
	for i := range entities {
		e, last := luaEntityOf(i), r.after(i, cLuaTicks)
		input = fmt.Appendf(input, "%.1f %.1f %.1f %.1f %.1f\n", e.x, e.y, e.vx, e.vy, e.mana)
		wantSum += float64(last.x) + float64(last.y) + float64(last.vx) + float64(last.vy) + float64(last.mana)
	}
	steps, seconds := 0, []float64{}
	trial.Prepare = func() error {
		if steps++; steps%cLuaEvery != 1 {
			return nil
		}
		took, err := runCLua(exec.Command(program, "-E", "-e", scenario), input, wantSum)
		seconds = append(seconds, took)
		return err
	}
	trial.Report = func(result *Result) {
		result.Peer = &Peer{Name: "C Lua 5.4", NsPerEntity: median(seconds) * 1e9 / float64(entities)}
	}
}

func runCLua(command *exec.Cmd, input []byte, wantSum float64) (seconds float64, err error) {
	command.Stdin = bytes.NewReader(input)
	output, err := command.CombinedOutput()
	var sum float64
	if err == nil {
		_, err = fmt.Sscan(string(output), &seconds, &sum)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w: %.200s", cLuaProgram, err, output)
	}
	if sum != wantSum {
		return 0, fmt.Errorf("%s got the sum %v, not %v", cLuaProgram, sum, wantSum)
	}
	return seconds, nil
}
