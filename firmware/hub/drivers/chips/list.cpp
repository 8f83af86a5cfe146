// Every family of chips, one line for each file in this folder, in the order in which to probe for them.
#include "drivers/chip_types.hpp"

// The ICM goes before the MPUs: an MPU's register 0x72 never reads 0xE9, but the ICM's 0x75 is not
// documented.
// clang-format off
#define EACH_FAMILY(FAMILY) \
    FAMILY(icm45686) \
    FAMILY(mpu) \
    FAMILY(lsm6) \
    FAMILY(lis2mdl) \
    // end of the list
// clang-format on

#define DECLARE(name) Family name();
#define LIST(name) chips::name,

namespace kinesuit {
namespace chips {
EACH_FAMILY(DECLARE)
}  // namespace chips

Table<Family (*)()> families() {
    static constexpr Family (*kFamilies[])() = {EACH_FAMILY(LIST)};
    return table(kFamilies);
}

}  // namespace kinesuit
