// Every family of chips, one line for each source file in this folder, in the order in which to probe for
// them.
#include "drivers/chip_types.hpp"

// The ICM-45686 goes first: no other's register 0x72 reads as its id, but its own 0x75 is not documented.
// clang-format off
#define EACH_FAMILY(FAMILY) \
    FAMILY(icm45686) \
    FAMILY(mpu) \
    FAMILY(icm42688) \
    FAMILY(lsm6) \
    FAMILY(lis2mdl) \
    FAMILY(qmc6309) \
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
