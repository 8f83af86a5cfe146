// Writes everything that the hub's filter says after each sample.
#include <cstdio>

#include "core/fusion/fusion.hpp"
#include "sample.hpp"

struct Result {
    kinesuit::Quaternion orientation;
    kinesuit::Vector3 bias;
    float at_rest, disturbed;
};

int main() {
    std::FILE* samples = std::fopen("samples.bin", "rb");
    if (samples == nullptr) {
        return 1;
    }
    std::FILE* results = std::fopen("results.bin", "wb");
    if (results == nullptr) {
        std::fclose(samples);
        return 1;
    }
    kinesuit::Fusion fusion;
    for (Row row{}; std::fread(&row, sizeof row, 1, samples) == 1;) {
        if (row.clipped != 0) {
            fusion.note_clipping();
        }
        fusion.update(row.seconds, row.gyro, row.accel, std::isnan(row.field.x) ? nullptr : &row.field);
        const Result result{fusion.orientation(), fusion.gyro_bias(), static_cast<float>(fusion.at_rest()),
                            static_cast<float>(fusion.field_disturbed())};
        std::fwrite(&result, sizeof result, 1, results);
    }
    std::fclose(samples);
    return std::fclose(results);
}
