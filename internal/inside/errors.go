package inside

import "errors"

// ErrBadInputs is the cause when a room is to replay bytes that its AppendInputs did not write.
var ErrBadInputs = errors.New("the tick's inputs are malformed")
