package vm_test

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func TestAFarKeyTakesNoMoreThanAnyOther(t *testing.T) {
	expect(t, vm.ModuleConfig(), map[string]string{
		`local t={} for id=1e6,16e6,1e4 do t[id]=id end return #t,t[2e6],t[2e6+1],rawget(t,3e6)`:        "0,2000000,nil,3000000",
		`local t={[9e6]=1} table.insert(t,"a") t[8e6]=nil return #t,t[1],next(t,1)`:                     "1,a,9000000,1",
		`local t={} for i=3e4,1,-1 do t[i]=i end return #t,t[29999]`:                                    "30000,29999",
		`local t={} local u=setmetatable({},{__index=t,__newindex=t}) u[7e6]=1 return u[7e6],next(u)`:   "1,nil",
		`local t=setmetatable({[7e6]=1},{__index=error,__newindex=error}) t[7e6]=2 return t[7e6]`:       "2",
		`local t={[300]="old",[302]="kept",table.unpack({},1,301)} return t[300],t[302],next(t)`:        "nil,kept,302,kept",
		`return (("x"):rep(999).."y"):gsub("()y",{[1000]="z"}):sub(-2),table.unpack({[5e6]=1},5e6,5e6)`: "xz,1",
	})
}

func TestTablesWithScatteredKeysAgreeWithAModel(t *testing.T) {
	// The model has the same entries under strings.
	const script = `math.randomseed(%d)
		local t, model, range = {}, {}, %d
		for round = 1, 12 do
			for _ = 1, 150 do
				local k = ({math.random(range), #t + 1, math.max(#t, 1), -math.random(9)})[math.random(4)]
				local v = math.random(4) > 1 and round or nil
				if round %% 3 == 0 then rawset(t, k, v) elseif round %% 3 == 1 then t[k] = v else table.move({v}, 1, 1, k, t) end
				model["k" .. k] = v
				assert(t[#t + 1] == nil and (#t == 0 or t[#t]), "the length is no border")
			end
			local unseen = {}
			for name, v in pairs(model) do unseen[name] = assert(t[tonumber(name:sub(2))] == v, name) end
			for k, v in pairs(t) do
				assert(unseen["k" .. k] and model["k" .. k] == v, k)
				unseen["k" .. k], v = nil, math.random(5) > 1 and v + 1 or nil
				t[k], model["k" .. k] = v, v
				local _ = #t -- This trims the array under the traversal.
			end
			assert(next(unseen) == nil, "pairs missed a key")
		end`
	for seed := range 24 {
		s := vm.New(vm.Config{})
		if err := s.Run(plenty, load(t, s, fmt.Sprintf(script, seed, 300<<(seed%8)))); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}
