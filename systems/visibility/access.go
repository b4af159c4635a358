package visibility

import "github.com/tickwire/tickwire/ecs"

// Access is the set of audiences that a player is in for one object. It is zero
// for an object that the player does not see.
type Access uint8

const (
	public   Access = 1 << ecs.SendAll
	teammate        = public | 1<<ecs.SendTeam
	owner           = teammate | 1<<ecs.SendOwner
)

// Reads reports whether the player may read fields with this audience.
func (a Access) Reads(audience ecs.Audience) bool { return a&(1<<audience) != 0 }

// privateAudiences returns the audiences, other than all and never, of a component's fields.
func privateAudiences(c *ecs.Component) (audiences Access) {
	for _, f := range c.Schema().Fields() {
		audiences |= 1 << f.Send
	}
	return audiences & owner &^ public
}
