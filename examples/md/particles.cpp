#include "particles.h"

#include <charconv>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <random>

namespace md {
namespace {

using cellar::Error;
using Fields = std::vector<std::string_view>;

/// Within these, no force overflows a float.
constexpr double largest_coordinate = 1e6, largest_charge = 1e3;

constexpr std::string_view other_records[] = {
    "ANISOU", "AUTHOR", "CAVEAT", "CISPEP", "COMPND", "CONECT", "CRYST",  "DBREF",  "END",    "EXPDTA",
    "FORMUL", "HEADER", "HELIX",  "HET",    "JRNL",   "KEYWDS", "LINK",   "MASTER", "MDLTYP", "MODEL",
    "MODRES", "MTRIX",  "NUMMDL", "OBSLTE", "ORIGX",  "REMARK", "REVDAT", "SCALE",  "SEQ",    "SHEET",
    "SITE",   "SOURCE", "SPLIT",  "SPRSDE", "SSBOND", "TER",    "TITLE",  "TURN",   "#"};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

/// Whether a coordinate ends here, after its three decimals, and the next has no space before it.
bool runs_on(std::string_view line, std::size_t at) {
    return at >= 4 && line[at - 4] == '.' && line.find_first_not_of("0123456789", at) == at + 4 && line[at + 4] == '.';
}

/// A PDB atom has an occupancy and a temperature factor, with two decimals each, and its element in column 78.
bool has_pdb_columns(std::string_view line) {
    return line.size() >= 78 && line[57] == '.' && line[63] == '.' && line[66] == ' ' && std::isupper(line[77] & 0xff);
}

/// Writers that keep to the PDB's columns leave no space before a long number.
Fields split(std::string_view line) {
    Fields fields;
    for (std::size_t start = 0, end = 0; (start = line.find_first_not_of(" \t\r", end)) != line.npos;) {
        for (end = start + 1; end < line.size(); ++end)
            if (std::strchr(" \t\r", line[end]) || (line[end] == '-' && is_digit(line[end - 1])) || runs_on(line, end))
                break;
        fields.push_back(line.substr(start, end - start));
    }
    return fields;
}

double number(std::string_view field, const std::string& what, double largest) {
    double value = 0;
    const auto [end, error] = std::from_chars(field.data() + field.starts_with('+'), field.end(), value);
    if (error != std::errc() || end != field.end() || !(std::abs(value) <= largest))
        throw Error("the " + what + " is \"" + std::string(field.substr(0, 40)) +
                    "\"; write a number with a decimal point, no larger than " + std::to_string(std::lround(largest)));
    return value;
}

/// From what follows the record's name: serial, atom, residue, perhaps a chain, the residue's number, and five numbers.
Particle read_atom(Fields fields) {
    const bool ends_with_element = fields.size() > 9 && fields.back().size() <= 2 && !has_digit(fields.back());
    if (ends_with_element)
        fields.pop_back();
    // A long residue name may touch the atom's.
    const auto last = fields.end() - std::min<std::size_t>(fields.size(), 5);
    if (fields.size() < 8 || fields.size() > 10 || !has_digit(last[-1]) || last[-1].find('.') != last[-1].npos)
        throw Error("an atom needs a serial number, a name, a residue and its number, then x, y, z, charge and radius");

    Particle particle;
    for (int axis = 0; axis < 3; ++axis)
        particle.place[axis] = number(last[axis], std::string(1, "xyz"[axis]) + " coordinate", largest_coordinate);
    particle.charge = static_cast<float>(number(last[3], "charge", largest_charge));
    number(last[4], "radius", largest_coordinate);
    // An ion such as CA or CL is its own residue.
    const auto letter = std::ranges::find_if_not(fields[1], is_digit);
    if (letter != fields[1].end() && std::string_view("HCNOPS").find(*letter) != std::string_view::npos &&
        fields[1] != fields[2])
        particle.element = *letter;
    return particle;
}

} // namespace

double Particle::mass() const {
    constexpr double masses[] = {1.008, 12.011, 14.007, 15.999, 30.974, 32.06, 12.011};
    return masses[std::string_view("HCNOPSX").find(element)];
}

std::vector<Particle> read_pqr(const std::string& path) {
    constexpr const char* no_charges = " is a PDB file, which has no charges; convert it with pdb2pqr";
    if (path.ends_with(".pdb"))
        throw Error(path + no_charges);
    std::ifstream file(path);
    std::vector<Particle> particles;
    std::size_t line_number = 0;
    for (std::string whole; std::getline(file, whole);) {
        std::string_view line = whole;
        ++line_number;
        if (line_number == 1 && line.starts_with("\xef\xbb\xbf"))
            line.remove_prefix(3);
        line.remove_prefix(std::min(line.find_first_not_of(" \t\r"), line.size()));
        const auto starts = [&](std::string_view record) { return line.starts_with(record); };
        try {
            if (line.find('\r') < line.find_last_not_of(" \t\r") || line.find('\0') != line.npos)
                throw Error("save the file as plain UTF-8 text, with Unix or Windows line ends");
            const bool is_atom = starts("ATOM") || starts("HETATM");
            if (is_atom && has_pdb_columns(line))
                throw Error(std::string("this") + no_charges);
            if (is_atom)
                particles.push_back(read_atom(split(line.substr(starts("ATOM") ? 4 : 6))));
            else if (starts("ENDMDL"))
                break;
            else if (!line.empty() && std::ranges::none_of(other_records, starts))
                throw Error("this is no PQR record; start an atom with ATOM or HETATM, and a comment with REMARK");
        } catch (const Error& error) {
            throw Error(path + ": line " + std::to_string(line_number) + ": " + error.what());
        }
    }
    if (!file.is_open() || file.bad())
        throw Error("cannot read " + path + ": " + std::strerror(errno));
    if (particles.empty())
        throw Error(path + " has no ATOM or HETATM lines; give a PQR file, or use --particles");
    return particles;
}

std::array<double, 3> centre(std::vector<Particle>& particles) {
    std::array<double, 3> middle{};
    for (int axis = 0; axis < 3; ++axis) {
        const auto [least, most] =
            std::ranges::minmax(particles, {}, [axis](const Particle& particle) { return particle.place[axis]; });
        // Moving a system that holds the origin would gain one bit at most.
        if (least.place[axis] > 1 || most.place[axis] < -1)
            middle[axis] = std::round((least.place[axis] + most.place[axis]) / 2);
        for (Particle& particle : particles)
            particle.place[axis] -= middle[axis];
    }
    return middle;
}

std::vector<Particle> random_particles(std::size_t count) {
    constexpr double spacing = 2.2, shake = 0.5;
    std::size_t side = 1;
    while (side * side * side < count)
        ++side;
    std::mt19937 random(1);
    const auto within_one = [&] { return static_cast<double>(random()) / 0x80000000U - 1; };
    std::vector<Particle> particles(count);
    for (std::size_t n = 0; Particle & particle : particles) {
        std::size_t site = n++;
        for (double& coordinate : particle.place) {
            coordinate = spacing * static_cast<double>(site % side) + shake * within_one();
            site /= side;
        }
        particle.charge = static_cast<float>(within_one());
    }
    return particles;
}

} // namespace md
