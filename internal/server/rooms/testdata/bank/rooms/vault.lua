World:OnStart(function() print("a vault has started") end)
