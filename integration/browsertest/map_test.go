package browsertest_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
)

// The top row of the ground has tile 1 with each of the eight flips. The player stands at (1.5, 1.5), left of a wall.
const yardMap = `<map orientation="orthogonal" width="12" height="5" tilewidth="8" tileheight="8">
 <tileset firstgid="1" name="yard" tilewidth="8" tileheight="8" margin="1" spacing="2" tilecount="4" columns="4">
  <image source="yard.png" trans="ff00ff" width="40" height="10"/>
  <tile id="3"><animation><frame tileid="1" duration="200"/><frame tileid="2" duration="200"/></animation></tile>
 </tileset>
 <layer name="ground" width="12" height="5"><data encoding="csv">
  1,2147483649,1073741825,3221225473,536870913,2684354561,1610612737,3758096385,2,2,2,2,
  2,2,2,2,2,2,2,2,2,2,2,2,
  2,2,2,2,2,2,2,2,2,2,2,2,
  2,2,2,2,2,2,2,2,2,2,2,2,
  2,2,2,2,2,4,2,2,2,2,2,2
 </data></layer>
 <layer name="walls" width="12" height="5" tintcolor="#ff8000"><data encoding="csv">
  0,0,0,0,0,0,0,0,0,2,0,0,
  0,0,0,0,0,0,0,0,0,2,0,0,
  0,0,0,0,0,0,0,0,0,2,0,0,
  0,0,0,0,0,0,0,0,0,2,0,0,
  0,0,0,0,0,0,0,0,0,2,0,0
 </data></layer>
 <layer name="mist" width="12" height="5" opacity="0.5" offsetx="8"><data encoding="csv">
  0,0,0,0,0,0,0,0,0,0,0,0,
  0,0,0,0,0,0,0,0,0,0,0,0,
  0,0,0,3,0,0,0,0,0,0,0,0,
  0,0,0,0,0,0,0,0,0,0,0,0,
  0,0,0,0,0,0,0,0,0,0,0,0
 </data></layer>
</map>`

const yardGame = `
World:Component("TileChunk", { flavour = "string" }) -- The built-in one goes on under another name.
World:OnStart(function()
  World:LoadMap("yard")
  World:Spawn({ NetComponent = {}, Position = { x = 4.5, y = 1.5 }, TileChunk = { flavour = "mint" },
    Collider = { shape = "box", width = 3, height = 0.5 }, Shape = { kind = "box", color = "#00ffff" } })
end)
Players:OnJoin(function(player)
  World:Spawn({ NetComponent = {}, Owner = { player = player }, Position = { x = 1.5, y = 1.5 }, Sight = { radius = 30 } })
end)
Commands:Define("dig", { from = "player", run = function() World:Map():SetTile(9, 1, 0, "walls") end })
`

// yardPicture has three tiles: one of four colours, a white one, and one that is half black and half transparent.
func yardPicture(t *testing.T) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, 40, 10))
	fill := func(x, y, width, height int, r, g, b uint8) {
		draw.Draw(picture, image.Rect(x, y, x+width, y+height), image.NewUniform(color.RGBA{r, g, b, 255}), image.Point{}, draw.Src)
	}
	fill(0, 0, 40, 10, 255, 0, 255)
	fill(1, 1, 4, 4, 255, 0, 0)
	fill(5, 1, 4, 4, 0, 255, 0)
	fill(1, 5, 4, 4, 0, 0, 255)
	fill(5, 5, 4, 4, 255, 255, 0)
	fill(11, 1, 8, 8, 255, 255, 255)
	fill(21, 1, 4, 8, 0, 0, 0)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

// awaitColor waits until the canvas has about this colour at a place of the world.
func (p stockPage) awaitColor(x, y float64, rgb [3]int) {
	p.Wait(fmt.Sprintf(`(() => {
		const canvas = document.querySelector("#world"), { camera } = stock.stage.showing.director, scale = canvas.height / 2 / camera.size
		const pixel = canvas.getContext("2d").getImageData(canvas.width / 2 + (%v - camera.x) * scale, canvas.height / 2 - (%v - camera.y) * scale, 1, 1).data
		if ([%d, %d, %d].some((want, i) => Math.abs(pixel[i] - want) > 12)) throw new Error("the pixel is " + pixel)
		return true
	})()`, x, y, rgb[0], rgb[1], rgb[2]))
}

func TestTheStockClientDrawsAMap(t *testing.T) {
	files := script(yardGame)
	for name, data := range map[string][]byte{
		"game.json": []byte(`{"visibility": "lineOfSight"}`), "maps/yard.tmx": []byte(yardMap), "maps/yard.png": yardPicture(t),
	} {
		files[name] = &fstest.MapFile{Data: data}
	}
	page := openStock(t, serveGame(t, files, tickwire.ServerConfig{}).PageURL()).awaitGame()
	red, green, blue, yellow := [3]int{255, 0, 0}, [3]int{0, 255, 0}, [3]int{0, 0, 255}, [3]int{255, 255, 0}
	white, grey, shaded := [3]int{255, 255, 255}, [3]int{128, 128, 128}, [3]int{85, 86, 91}

	upperCorners := [][2][3]int{{red, green}, {green, red}, {blue, yellow}, {yellow, blue}, {red, blue}, {blue, red}, {green, yellow}, {yellow, green}}
	for x, corners := range upperCorners {
		page.awaitColor(float64(x)+0.25, 4.75, corners[0])
		page.awaitColor(float64(x)+0.75, 4.75, corners[1])
	}
	page.awaitColor(4.25, 2.5, grey)               // the mist, a tile to the right of its cell
	page.awaitColor(4.75, 2.5, white)              // its transparent half
	page.awaitColor(5.25, 0.5, [3]int{0, 0, 0})    // one frame of the animation
	page.awaitColor(5.25, 0.5, white)              // and the other
	page.awaitColor(5.9, 1.5, [3]int{0, 255, 255}) // the box is as wide as its collider
	page.awaitColor(5.5, 1.9, white)               // and no higher
	page.awaitColor(9.3, 3.5, [3]int{255, 128, 0}) // the tinted wall's face is lit
	page.awaitColor(10.7, 1.5, shaded)             // and the floor behind it is not
	page.Screenshot("map")

	got := browsertest.Eval[string](page.Page, `(async () => {
		const { client } = stock, read = () => [client.map.isSolid(9.5, 1.5), client.map.getTile(9, 1, "walls"), client.map.getTile(1, 4)]
		const heard = [client.map.width, client.map.height, client.map.layers.map(layer => layer.name), read()]
		client.onMapChanged((map, areas) => heard.push(areas, read()))
		await client.send("dig")
		return JSON.stringify(heard)
	})()`)
	if want := `[12,5,["ground","walls","mist"],[true,2,1],[{"x":0,"y":0,"width":12,"height":5}],[false,0,1]]`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	page.awaitColor(9.5, 1.5, white)
	page.awaitColor(10.7, 1.5, white)
	page.awaitColor(10.7, 4, shaded)
}
