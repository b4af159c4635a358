//go:build js && wasm

package main

import (
	"net"
	"syscall/js"
)

// maxUnreadDatagrams is how many datagrams may wait to be read, as in quic-go.
const maxUnreadDatagrams = 128

// datagrams implements transport.Datagrams on a Socket of core/dial.js.
type datagrams struct {
	stream  *stream
	arrived chan []byte
}

func newDatagrams(s *stream) datagrams {
	d := datagrams{stream: s, arrived: make(chan []byte, maxUnreadDatagrams)}
	s.events.define("receivedDatagram", func(args []js.Value) any {
		select {
		case d.arrived <- bytesFromPage(args[0]):
		default:
		}
		return nil
	})
	return d
}

// MaxDatagram returns 0 for a WebSocket.
func (d datagrams) MaxDatagram() int { return d.stream.socket.Call("maxDatagram").Int() }

func (d datagrams) SendDatagram(datagram []byte) {
	if !d.stream.isEnded {
		d.stream.socket.Call("sendDatagram", bytesToPage(datagram))
	}
}

func (d datagrams) ReadDatagram() ([]byte, error) {
	select {
	case datagram := <-d.arrived:
		return datagram, nil
	case <-d.stream.life.Done():
		return nil, net.ErrClosed
	}
}

// Lost returns 0, because not every browser counts lost packets.
func (d datagrams) Lost() uint64 { return 0 }
