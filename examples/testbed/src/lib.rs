//! The examples' scenes behind a small wasm interface. The page writes a request as JSON, calls
//! [`answer`], and reads the reply. Start it with `examples/testbed/run`.

// The examples use more of their own modules than the testbed does.
#[allow(dead_code, unused_imports)]
#[path = "../.."]
mod examples {
    pub mod common {
        pub mod canvas;
        pub mod checksum;
        pub mod crowd_picture;
        pub mod failure;
        pub mod map;
        pub mod random;
        pub mod scenes;
        pub mod text;
    }
    pub mod battle {
        pub mod overlay;
        pub mod picture;
        pub mod sim;
    }
    pub mod colony {
        pub mod game;
        pub mod picture;
        pub mod tile;
    }
    pub mod empire {
        pub mod game;
        pub mod picture;
        pub mod province;
    }
    pub mod crowd {
        pub mod walking;
    }
    pub mod hazards {
        pub mod harms;
    }
    pub mod pile {
        pub mod drawing;
    }
    pub mod strategy {
        pub mod level;
    }
    pub mod wildfire {
        pub mod land;
        pub mod picture;
        pub mod scene;
    }
}

mod legend;
mod scenes;
mod settings;
mod testbed;
mod tools;
mod weapons;

use std::cell::RefCell;

use serde_json::json;

use examples::battle::{overlay, picture, sim};
use examples::common;
use examples::wildfire::land;
use testbed::Testbed;

thread_local! {
    /// A request, and then its reply.
    static MESSAGE: RefCell<Vec<u8>> = RefCell::default();
    static TESTBED: RefCell<Option<Testbed>> = RefCell::default();
}

/// Makes the message `len` bytes long, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn message(len: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        message.resize(len, 0);
        message.as_mut_ptr()
    })
}

/// Replaces the message with its reply, and returns the length of that.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    MESSAGE.with_borrow_mut(|message| {
        let reply = TESTBED
            .with_borrow_mut(|testbed| testbed::obey(testbed, serde_json::from_slice(message)?));
        let reply = match reply {
            Ok(value) => json!({ "value": value }),
            Err(failure) => json!({ "error": failure.to_string() }),
        };
        *message = reply.to_string().into_bytes();
        message.len()
    })
}
