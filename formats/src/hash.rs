//! A hash for what must not change between releases: test names and seeds.

/// 64-bit FNV-1a. The hashers of `std` may change with the compiler.
pub fn stable(bytes: &[u8]) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for &byte in bytes {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
    hash
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_published_vector() {
        assert_eq!(super::stable(b"foobar"), 0x8594_4171_f739_67e8);
    }
}
