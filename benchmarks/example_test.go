package benchmarks_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tickwire/tickwire/benchmarks"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

func ExampleMeasure() {
	healing := benchmarks.Workload{Name: "healing", Entities: 1000, Start: func(entities int) (*benchmarks.Trial, error) {
		world := ecs.NewWorld(ecs.Config{})
		wounded, err := world.NewTemplate("", components.Health{})
		if err != nil {
			return nil, err
		}
		healths, steps := ecs.NewQuery1[components.Health](world), int32(0)
		return &benchmarks.Trial{
			Step: func() error {
				for _, health := range healths.All() {
					health.Current++
				}
				steps++
				return nil
			},
			Check: func() error {
				for e, health := range healths.All() {
					if health.Current != steps {
						return fmt.Errorf("entity %d has %d hit points after %d steps", e, health.Current, steps)
					}
				}
				return nil
			},
		}, world.SpawnBatch(wounded, entities, nil)
	}}
	result, err := benchmarks.Measure(context.Background(), healing, benchmarks.Options{Rounds: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Workload, result.Entities) // the time is in result.NsPerEntity
	// Output: healing 1000
}
