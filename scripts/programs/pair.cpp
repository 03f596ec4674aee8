// A generator for sum.cpp: pair SEED
#include <cstdlib>
#include <iostream>
#include <random>

int main(int, char **argv) {
    std::mt19937 random(std::atoi(argv[1]));
    std::cout << random() << ' ' << random() << '\n';
}
