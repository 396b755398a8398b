//! Vectors stored in one byte per component. Their integer dot products are exact on every machine.

use multiversion::multiversion;

use super::vector;

/// Converts a stored vector back: the factor of its components, and its norm before quantization.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Quantization {
    /// Components times this form a unit vector.
    pub unit_scale: f32,
    pub norm: f32,
}

pub fn quantize_vector(values: &[f32], output: &mut [i8]) -> Quantization {
    let max_magnitude = values.iter().fold(0f32, |max, value| max.max(value.abs()));
    if max_magnitude <= f32::MIN_POSITIVE {
        output.fill(0);
        return Quantization::default();
    }
    let scale = f32::from(i8::MAX) / max_magnitude;
    for (output, value) in output.iter_mut().zip(values) {
        *output = (value * scale + 0.5f32.copysign(*value)) as i8;
    }
    Quantization {
        unit_scale: 1.0 / (dot(output, output) as f32).sqrt(),
        norm: vector::dot(values, values).sqrt(),
    }
}

/// The cosine of `query` with each row of `matrix`.
#[multiversion(targets = "simd")]
pub fn compute_cosines(matrix: &[i8], quantizations: &[Quantization], query: &[f32]) -> Vec<f32> {
    let mut components = vec![0; query.len()];
    let query_scale = quantize_vector(query, &mut components).unit_scale;
    let mut cosines = Vec::with_capacity(quantizations.len());
    for (row, quantization) in matrix.chunks_exact(query.len()).zip(quantizations) {
        cosines.push(dot(row, &components) as f32 * quantization.unit_scale * query_scale);
    }
    cosines
}

#[inline(always)]
fn dot(a: &[i8], b: &[i8]) -> i32 {
    a.iter().zip(b).fold(0, |sum, (&a, &b)| sum.wrapping_add(i32::from(a).wrapping_mul(i32::from(b))))
}
