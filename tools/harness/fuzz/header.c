/* Runs every reader in the C header on each message of a stream, and prints the sound, bad and lost frames.
 * A payload is first copied to a block of just its size, so that a sanitizer sees any read past its end. */
#include <stdio.h>
#include <stdlib.h>

#include "kinesuit.h"

#define READ_AS(name)             \
    do {                          \
        ks_reader in = payload;   \
        (void)ks_get_##name(&in); \
    } while (0)

static void read_every_way(ks_reader payload) {
    READ_AS(health);
    READ_AS(takeoff);
    READ_AS(landing);
    READ_AS(identity);
    READ_AS(counters);
    READ_AS(ack);
    READ_AS(calibrated);
    READ_AS(sample);
    READ_AS(calibration);
    (void)ks_get_orientations(&payload);
    while (payload.left >= KS_QUATERNION_SIZE) {
        float q[4];
        if (ks_get_quaternion(&payload, q) &&
            !(fabsf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < 1e-5F)) {
            abort();
        }
    }
}

static ks_reader copy_of(ks_reader original) {
    const ks_reader copy = {memcpy(malloc(original.left), original.bytes, original.left), original.left};
    return copy;
}

int main(void) {
    static ks_decoder decoder;
    static uint8_t bytes[65536];
    unsigned long sound = 0;
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, stdin)) > 0;) {
        for (size_t i = 0; i < size; i++) {
            ks_frame frame;
            if (!ks_decode_byte(&decoder, bytes[i], &frame)) {
                continue;
            }
            sound++;
            const ks_reader all = copy_of(frame.messages);
            ks_reader rest = all;
            for (ks_message message; ks_next_message(&rest, &message);) {
                const ks_reader payload = copy_of(message.payload);
                read_every_way(payload);
                free((void*)payload.bytes);
            }
            free((void*)all.bytes);
        }
    }
    printf("%lu %lu %lu\n", sound, (unsigned long)decoder.bad_frames, (unsigned long)decoder.lost_frames);
    return 0;
}
