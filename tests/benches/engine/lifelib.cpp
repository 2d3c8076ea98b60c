// Usage: lifelib FILE.rle GENERATIONS
// Prints the seconds that lifelib's fastest stepper takes, and the population that it reaches.

#include <chrono>
#include <fstream>
#include <iostream>
#include <string>

#include "upattern.h"

template <typename Pattern>
void race(const std::string& body, uint64_t generations) {
    Pattern pattern;
    pattern.insertPattern(body);
    const auto start = std::chrono::steady_clock::now();
    pattern.advance(0, 0, generations);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    std::cout << elapsed.count() << ' ' << pattern.totalPopulation() << '\n';
}

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    std::ifstream file(argv[1]);
    std::string body;
    for (std::string line; std::getline(file, line);) {
        if (line[0] != '#' && line[0] != 'x') body += line;
    }
    // Only Life-like rules, which are lifelib's family 0, have the faster tile.
    if (apg::uli_get_family(0) == 0) {
        race<apg::upattern<apg::VTile28, 28>>(body, std::stoull(argv[2]));
    } else {
        race<apg::upattern<apg::UTile<1, 1>, 16>>(body, std::stoull(argv[2]));
    }
}
