// Reads a method, then rows of "place time_us accel orientation", and prints each piece of news with its row.
#include <iostream>
#include <string>

#include "core/jumps/jumps.hpp"

int main() {
    int method = 0;
    std::cin >> method;
    kinesuit::WearerJumps jumps{static_cast<kinesuit::JumpMethod>(method)};
    int place = 0;
    uint32_t time_us = 0;
    const auto number = [] {
        std::string word;
        std::cin >> word;
        return std::stof(word);  // Unlike a stream, this reads "nan" and "inf".
    };
    for (int row = 0; std::cin >> place >> time_us; ++row) {
        const kinesuit::jump::Vector3 accel{number(), number(), number()};
        const kinesuit::jump::Quaternion orientation{number(), number(), number(), number()};
        const auto news = jumps.update(static_cast<kinesuit::JumpPlace>(place), time_us, accel, orientation);
        if (news.took_off || news.landed) {
            std::cout << row << ' ' << news.took_off << ' ' << news.landed << ' ' << news.takeoff_us << ' '
                      << news.landing_us << ' ' << news.height << '\n';
        }
    }
}
