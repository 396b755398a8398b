//! Vectorized search for a pair of adjacent bytes.

use wide::u8x16;

const LANE_COUNT: usize = 16;

/// The first offset from `start` whose lane `flag_pairs` sets, given the bytes and their successors.
#[inline(always)]
pub fn find_byte_pair(
    bytes: &[u8],
    mut start: usize,
    flag_pairs: impl Fn(u8x16, u8x16) -> u8x16,
) -> Option<usize> {
    let flag_window = |window: &[u8; LANE_COUNT + 1]| {
        let [current @ .., _] = *window;
        let [_, next @ ..] = *window;
        flag_pairs(u8x16::from_array(current), u8x16::from_array(next)).to_bitmask()
    };
    while let Some(window) = bytes[start..].first_chunk() {
        let mask = flag_window(window);
        if mask != 0 {
            return Some(start + mask.trailing_zeros() as usize);
        }
        start += LANE_COUNT;
    }
    let mut window = [b'x'; LANE_COUNT + 1];
    window[..bytes.len() - start].copy_from_slice(&bytes[start..]);
    Some(start + flag_window(&window).trailing_zeros() as usize).filter(|&offset| offset < bytes.len())
}

/// The lanes of `bytes` that equal `value`.
#[inline(always)]
pub fn flag_equal(bytes: u8x16, value: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(value))
}
