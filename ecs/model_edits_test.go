package ecs_test

import (
	"maps"
	"reflect"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

func pick[T any](r *trial, choices ...T) T { return choices[r.random.IntN(len(choices))] }

// later changes the model when the world should change.
func (r *trial) later(change func()) {
	if r.looping {
		r.queued = append(r.queued, change)
	} else {
		change()
	}
}

func (r *trial) update(e ecs.Entity, change func(object) object) {
	r.later(func() {
		if o, alive := r.objects[e]; alive {
			r.objects[e] = change(o)
		}
	})
}

func (r *trial) editInALoop() {
	for range r.world.Query(ecs.Filter{}).Tables() {
		r.looping = true
		for range r.random.IntN(6) {
			r.edit()
		}
		if r.random.IntN(3) == 0 {
			break
		}
	}
	for _, change := range r.queued {
		change()
	}
	r.looping, r.queued = false, nil
}

func (r *trial) edit() {
	e, c := pick(r, r.ids...), pick(r, r.world.Components()...)
	if alive := r.matching(ecs.Filter{}); len(alive) > 0 && r.random.IntN(4) > 0 {
		e = pick(r, alive...)
	} else if r.random.IntN(2) == 0 {
		e = r.ids[len(r.ids)-1]
	}
	switch r.random.IntN(12) {
	case 0, 1:
		r.spawn(c)
	case 2:
		r.spawnBatch()
	case 3:
		r.world.Despawn(e)
		r.later(func() { delete(r.objects, e) })
	case 4:
		r.world.Remove(e, c)
		r.update(e, func(o object) object { return o.without(c) })
	case 5, 6, 7:
		r.add(e, c)
	case 8, 9:
		r.write(e, c)
	default:
		r.editBatch(c)
	}
}

func (r *trial) value(f *ecs.Field) any {
	item := func() any {
		n := r.random.IntN(3)
		return []any{n == 1, int32(n), float32(n), float64(n), moods[n], moods[n], pick(r, r.ids[:min(6, len(r.ids))]...)}[f.Kind]
	}
	if !f.List {
		return item()
	}
	list := reflect.MakeSlice(reflect.SliceOf(reflect.TypeOf(item())), 0, 0)
	for range r.random.IntN(4) {
		list = reflect.Append(list, reflect.ValueOf(item()))
	}
	return list.Interface()
}

func (r *trial) fields(c *ecs.Component) ecs.Fields {
	fields := ecs.Fields{}
	for _, f := range c.Schema().Fields() {
		if r.random.IntN(2) == 0 {
			fields[f.Name] = r.value(f)
		}
	}
	return fields
}

func (r *trial) add(e ecs.Entity, c *ecs.Component) {
	fields := r.fields(c)
	var err error
	if style := r.random.IntN(3); c.Name() == "Everything" && style > 0 {
		record := c.Schema().New()
		for name, value := range fields {
			ok(record.Set(testkit.Must(c.Schema().Field(name)), value))
		}
		value := *ecs.As[Everything](record)
		if fields = read(record); style == 1 {
			err = ecs.NewMap[Everything](r.world).Add(e, value)
		} else {
			err = r.world.Add(e, value)
		}
		clear(value.Texts) // the world must not share it
	} else {
		err = r.world.Add(e, testkit.Must(c.Patch(fields)))
	}
	if _, alive := r.objects[e]; alive != (err == nil) && !r.looping {
		r.Errorf("adding to %d gave %v", e, err)
	}
	r.update(e, func(o object) object { return o.with(c, fields) })
}

// write is never queued.
func (r *trial) write(e ecs.Entity, c *ecs.Component) {
	if record := r.world.Get(e, c); record.Valid() {
		fields := r.fields(c)
		for name, value := range fields {
			ok(record.Set(testkit.Must(c.Schema().Field(name)), value))
		}
		c.Touch(e)
		r.objects[e] = r.objects[e].with(c, fields)
	}
}

func (r *trial) template() (*ecs.Template, object) {
	t := pick(r, append([]*ecs.Template{nil}, r.world.Assets()...)...)
	if t == nil {
		return nil, object{store: ecs.MainStore, values: map[*ecs.Component]ecs.Fields{}}
	}
	return t, r.assets[t]
}

func (r *trial) spawn(c *ecs.Component) {
	t, o := r.template()
	spawn, overrides := r.world.Spawn, []any{}
	if r.random.IntN(3) == 0 {
		o.store = "items"
		spawn = r.world.Store("items").Spawn
	}
	if r.random.IntN(2) == 0 {
		fields := r.fields(c)
		o, overrides = o.with(c, fields), append(overrides, testkit.Must(c.Patch(fields)))
	}
	e := testkit.Must(spawn(t, overrides...))
	r.later(func() { r.objects[e] = o })
	r.issue(e)
}

func (r *trial) issue(e ecs.Entity) {
	if slices.Contains(r.ids, e) {
		r.Errorf("the id %d was given out twice", e)
	}
	r.ids = append(r.ids, e)
}

func (r *trial) spawnBatch() {
	t, o := r.template()
	n := pick(r, 0, 1, 2, 3, 3, 3, 4, ecs.BlockRows+3)
	var made []ecs.Entity
	ok(r.world.SpawnBatch(t, n, func(b ecs.Batch) { made = slices.Clone(b.Entities()) }))
	r.later(func() {
		r.equal("the size of a batch", len(made), n)
		for _, e := range made {
			r.issue(e)
			r.objects[e] = o
		}
	})
}

func (r *trial) editBatch(c *ecs.Component) {
	filter := ecs.Filter{Store: pick(r, r.world.Stores()...)}
	kind := r.random.IntN(5)
	if kind > 0 {
		filter.With = append(filter.With, pick(r, r.world.Components()...))
	}
	q := r.world.Query(filter)
	for _, e := range r.matching(filter) {
		switch has := r.objects[e].values[c] != nil; {
		case kind <= 1:
			r.later(func() { delete(r.objects, e) })
		case kind == 2 && has:
			r.update(e, func(o object) object { return o.without(c) })
		case kind > 2 && !has:
			r.update(e, func(o object) object { return o.with(c, nil) })
		}
	}
	switch kind {
	case 0:
		filter.Store.Clear()
	case 1:
		q.Despawn()
	case 2:
		q.Remove(c)
	default:
		q.Add(c)
	}
}

func (r *trial) defineAsset() {
	o := object{pick(r, "main", "items"), pick(r, "orc", "elf", "gem"), map[*ecs.Component]ecs.Fields{}}
	var patches []any
	for range r.random.IntN(5) {
		c := pick(r, r.world.Components()...)
		fields := r.fields(c)
		o, patches = o.with(c, fields), append(patches, testkit.Must(c.Patch(fields)))
	}
	r.assets[testkit.Must(r.world.DefineAsset(o.asset, o.store, patches...))] = o
}

// redefine gives Stats another choice of fields, so that its rows have many sizes.
func (r *trial) redefine() {
	for _, l := range r.looks { // a watcher that misses two changes of schema carries over from the first
		l.check(r)
	}
	stats := testkit.Must(r.world.Component("Stats"))
	fields := slices.DeleteFunc(declarations(testkit.Must(ecs.SchemaOf[Everything]()))[:8], func(ecs.Field) bool { return r.random.IntN(2) == 0 })
	schema := testkit.Must(ecs.NewSchema("Stats", fields...))
	ok(r.world.Redefine(schema))
	carry := func(old ecs.Fields) ecs.Fields {
		carried := read(schema.New())
		for name := range carried {
			if value, had := old[name]; had {
				carried[name] = value
			}
		}
		return carried
	}
	for _, o := range slices.AppendSeq(slices.Collect(maps.Values(r.objects)), maps.Values(r.assets)) {
		if old := o.values[stats]; old != nil {
			o.values[stats] = carry(old)
		}
	}
	for _, l := range r.looks {
		for s, old := range l.seen {
			if s.component == stats {
				l.seen[s] = carry(old)
			}
		}
	}
}
