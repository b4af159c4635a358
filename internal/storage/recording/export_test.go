package recording

import "bytes"

// Seal returns a file whose chunks have the right checksums, whatever is in them.
func Seal(chunks ...[]byte) []byte {
	file := bytes.NewBuffer(append([]byte(magic), formatVersion))
	w := chunkWriter{w: file}
	for _, chunk := range chunks {
		if err := w.write(chunk); err != nil {
			panic(err)
		}
	}
	return file.Bytes()
}

// Unseal returns what is in a file's chunks, and where each ends.
func Unseal(file []byte) (chunks [][]byte, ends []int) {
	r := chunkReader{r: bytes.NewReader(file)}
	for _, err := readMagic(&r); err == nil; {
		var chunk []byte
		if chunk, err = r.read(); err == nil {
			chunks, ends = append(chunks, chunk), append(ends, int(r.offset))
		}
	}
	return chunks, ends
}
