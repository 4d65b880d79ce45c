//! A UDP socket that only this machine can reach. GGRS's own listens to the whole network.

use ggrs::{Message, NonBlockingSocket};
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};

pub struct Loopback(UdpSocket);

impl Loopback {
    /// On any free port.
    pub fn open() -> io::Result<(Self, SocketAddr)> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        let address = socket.local_addr()?;
        Ok((Self(socket), address))
    }
}

impl NonBlockingSocket<SocketAddr> for Loopback {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        // GGRS sends again whatever is lost.
        let _ = postcard::to_stdvec(message).map(|bytes| self.0.send_to(&bytes, address));
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let (mut buffer, mut messages) = ([0; 4096], Vec::new());
        while let Ok((len, sender)) = self.0.recv_from(&mut buffer) {
            messages.extend(postcard::from_bytes(&buffer[..len]).map(|message| (sender, message)));
        }
        messages
    }
}
