// On the emulated Cortex-M7, writes the mean and the largest instructions a sample, and the bytes of state.
#include <algorithm>
#include <cstdio>

#include "boards/m7/systick.hpp"
#include "core/fusion/fusion.hpp"
#include "sample.hpp"

namespace {

constexpr size_t kMostRows = 100'000;
Row rows[kMostRows];
volatile float output[4];

// Instructions spent on these rows, the loop and the clock included.
float cost(kinesuit::Fusion& fusion, const Row* first, size_t count) {
    const uint64_t start = kinesuit::systick::now();
    for (const Row* row = first; row != first + count; ++row) {
        fusion.update(row->seconds, row->gyro, row->accel, &row->field);
        const kinesuit::Quaternion orientation = fusion.orientation();
        output[0] = orientation.w;
        output[1] = orientation.x;
        output[2] = orientation.y;
        output[3] = orientation.z;
    }
    return static_cast<float>((kinesuit::systick::now() - start) * kinesuit::systick::kInstructionsPerTick);
}

}  // namespace

int main() {
    std::FILE* file = std::fopen("samples.bin", "rb");
    if (file == nullptr) {
        return 1;
    }
    const size_t count = std::fread(rows, sizeof(Row), kMostRows, file);
    std::fclose(file);

    kinesuit::Fusion fusion;
    const float mean = cost(fusion, rows, count) / static_cast<float>(count);
    fusion = {};
    float largest = 0;
    for (size_t i = 0; i < count; ++i) {
        largest = std::max(largest, cost(fusion, &rows[i], 1));
    }

    const float figures[] = {mean, largest, sizeof fusion};
    file = std::fopen("results.bin", "wb");
    if (file == nullptr) {
        return 1;
    }
    std::fwrite(figures, sizeof figures, 1, file);
    return std::fclose(file);
}
