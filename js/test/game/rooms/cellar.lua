World:Component("Barrel", {})

World:OnStart(function() World:Spawn({ NetComponent = {}, Barrel = {} }) end)
