-- Heat, the command "launch" and the systems "friction" and "resize" are in main.go.
local MELTING_POINT = 400
local KILOGRAMS_A_SECOND = 4

World:Component("Mass", { kilograms = { type = "float", precision = 0.1 } })

World:OnStart(function()
  Commands:Send("launch", { x = 0 })
end)

World:System("burn", {
  after = { "friction" },
  before = { "resize" },
  query = { "Heat", "Mass" },
  each = function(heat, mass, meteor)
    if heat.degrees < MELTING_POINT then return end
    mass.kilograms = mass.kilograms - KILOGRAMS_A_SECOND * Time.Delta
    if mass.kilograms <= 0 then
      meteor:Despawn()
      Commands:Send("launch", { x = math.random(-20, 20) })
    end
  end,
})
