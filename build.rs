//! Compiles the C that the binary carries and puts inside users' programs: the fork server and the
//! tracer. Where that fails they are left empty, and programs start plainly and are not traced.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const COMMON_FLAGS: &str = "-nostdlib -ffreestanding -fno-stack-protector";
/// Each file to make, with its source and flags. The fewer mappings a server adds to a program, the
/// quicker that program is to clone.
const PARTS: [(&str, &str, &str); 3] = [
    (
        "native-server",
        "src/exec/fork_server/native.c",
        "-O1 -fPIE -static -mgeneral-regs-only -fno-asynchronous-unwind-tables -s \
            -Wl,-N,-Ttext=0,-e,enter,--build-id=none",
    ),
    (
        "python.so",
        "src/exec/fork_server/python.c",
        "-O1 -shared -fPIC -s -Wl,-z,noseparate-code,-z,norelro,-z,noexecstack",
    ),
    ("tracer.o", "src/exec/tracer/tracer.c", "-O2 -c -fPIE"),
];

fn main() -> std::io::Result<()> {
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let target = env::var("TARGET").unwrap_or_default();
    let supported = matches!(&*target, "x86_64-unknown-linux-gnu" | "aarch64-unknown-linux-gnu");
    // For another processor, the linker that cargo was given is a C compiler.
    let is_cross = env::var("HOST").is_ok_and(|host| host != target);
    let cc = if is_cross { env::var_os("RUSTC_LINKER").unwrap_or_default() } else { "cc".into() };
    println!("cargo::rerun-if-changed=src/exec/system_call.h");
    println!("cargo::rerun-if-changed=src/exec/fork_server/serve.h");
    for (name, source, flags) in PARTS {
        println!("cargo::rerun-if-changed={source}");
        let made = Path::new(&out).join(name);
        let mut compiler = Command::new(&cc);
        compiler.args(COMMON_FLAGS.split(' ').chain(flags.split(' '))).args([source, "-o"]);
        if !(supported && compiler.arg(&made).status().is_ok_and(|status| status.success())) {
            println!(
                "cargo::warning=built without {source}: it needs cc, glibc, and x86-64 or AArch64"
            );
            fs::write(made, b"")?;
        }
    }
    Ok(())
}
