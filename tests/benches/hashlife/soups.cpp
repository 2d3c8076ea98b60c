// Usage: lifelib SOUPS.rle
// Runs each soup until its population has seemed to repeat for a while, then takes a census with apgsearch's classifier.
// Prints the processor's seconds for all of them, and the number of objects.

#include <ctime>
#include <fstream>
#include <iostream>
#include <string>

#include "classifier.h"
#include "upattern.h"

// A multiple of nearly every period in ash, and how many times the population must be the same after it.
const int CYCLE = 60;
const int QUIET_CYCLES = 4;

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    std::ifstream file(argv[1]);
    apg::lifetree<uint32_t, 1> tree(500);
    apg::classifier classifier(&tree, "b3s23");
    const std::clock_t start = std::clock();
    long objects = 0;
    std::string body;
    for (std::string line; std::getline(file, line);) {
        if (line[0] == 'x') continue;
        body += line;
        if (body.back() != '!') continue;
        apg::upattern<apg::VTile28, 28> pattern;
        pattern.insertPattern(body);
        body.clear();
        for (int quiet = 0, population = -1, cycles = 0; quiet < QUIET_CYCLES && cycles < 2000; cycles++) {
            pattern.advance(0, 0, CYCLE);
            const int now = pattern.totalPopulation();
            quiet = now == population ? quiet + 1 : 0;
            population = now;
        }
        pattern.clearHistory();
        pattern.decache();  // Wakes the sleeping tiles, which would record no history.
        pattern.advance(0, 1, CYCLE / 2);
        std::vector<apg::bitworld> cellsAndHistory(2);
        pattern.extractPattern(cellsAndHistory);
        for (const auto& entry : classifier.census(cellsAndHistory[0], cellsAndHistory[1])) objects += entry.second;
    }
    std::cout << double(std::clock() - start) / CLOCKS_PER_SEC << ' ' << objects << '\n';
}
