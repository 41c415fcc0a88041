#include "offload_programs/programs.h"

#include <cmath>
#include <sstream>

namespace cellar::test {
namespace {

using testing::HasSubstr;

constexpr double coulomb = 332.0637;

const std::string pair = "REMARK two ions\n"
                         "ATOM      1  N   ALA A   1       0.000   0.000   0.000  1.0000 1.8500\n"
                         "ATOM      2  O   ALA A   1       0.000   2.000   0.000 -0.5000 1.7000\n"
                         "TER\nEND\n";

std::vector<double> numbers_in(const std::string& text) {
    std::istringstream in(text);
    return {std::istream_iterator<double>(in), {}};
}

class Md : public testing::Test {
protected:
    Outcome run(const Command& options, int ranks = 1) const {
        return run_command(on_ranks(ranks) + Command{tool("cellar-md"), "--forces", scratch / "forces"} + options);
    }
    std::vector<double> forces(const Command& options, int ranks = 1) const {
        const Outcome outcome = run(options, ranks);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return numbers_in(read_file(scratch / "forces"));
    }
    std::string pqr(const std::string& text) const {
        write_file(scratch / "in.pqr", text);
        return scratch / "in.pqr";
    }
    void expect_refusal(const Command& options, const std::string& words) const {
        EXPECT_THAT(run(options), testing::FieldsAre(125, "", HasSubstr(words)));
        EXPECT_FALSE(std::filesystem::exists(scratch / "forces"));
    }

    Scratch scratch;
};

auto near(const std::vector<double>& values) { return testing::Pointwise(testing::DoubleNear(1e-4), values); }

TEST_F(Md, GivesCoulombsLawHoweverTheFileWasSaved) {
    const std::string from_windows = "\xef\xbb\xbfREMARK\r\n\r\n"
                                     "ATOM\t1\tN\tALA\t1\t0\t0\t0\t+1\t1.85\r\n  \r\n"
                                     "HETATM10002  O   HOH B1000       0.000   2.000   0.000 -0.5000 1.7000   O";
    const std::string crowded = "MODEL 1\n"
                                "ATOM      1  N   ALA     1    -100.000-102.000-100.000  1.0000 1.8500\n"
                                "ATOM      2  O   ALA    -1    -100.000-100.000-100.000 -5.0e-1 1.7000\nENDMDL\n" +
                                pair;
    for (const std::string& text : {pair, from_windows, crowded})
        EXPECT_THAT(forces({pqr(text)}), near({0, coulomb / 8, 0, 0, -coulomb / 8, 0})) << text;
}

TEST_F(Md, IsAsExactFarFromTheOrigin) {
    const std::string near_by = "ATOM 1 N ALA 1 0.502 0.338 0.001 1 1.8\nATOM 2 O ALA 1 -0.111 1.777 0.003 -1 1.7\n";
    const std::string far =
        "ATOM 1 N ALA 1 1100.5022000.338 0.001 1 1.8\nATOM 2 O ALA 1 1099.8892001.777 0.003 -1 1.7\n";
    const std::vector<double> wanted = forces({pqr(near_by)});
    EXPECT_THAT(forces({pqr(far), "--xyz", scratch / "xyz"}), near(wanted));
    EXPECT_THAT(read_file(scratch / "xyz"), HasSubstr("N 1100.50200 2000.33800 0.00100"));
}

TEST_F(Md, LetsCoincidentParticlesBe) {
    const std::string twins = pqr(pair + "ATOM 3 O ALA 2 0 2 0 -0.5 1.7\n");
    for (const char* patch : {"1", "3"})
        EXPECT_THAT(forces({twins, "--patch", patch}),
                    near({0, coulomb / 4, 0, 0, -coulomb / 8, 0, 0, -coulomb / 8, 0}));
    EXPECT_THAT(run({twins}).out, HasSubstr(" -166.031"));
}

TEST_F(Md, NamesABadLine) {
    for (const auto& [line, words] :
         {std::pair("ATOM 3 O ALA 2 0 2,5 0 1 1", "the y coordinate is \"2,5\""),
          {"ATOM 3 O ALA 2 0 2 0 nan 1", "the charge is \"nan\""},
          {"ATOM 3 O ALA A 2 0.0 2.0 0.0 1.0", "an atom needs"},
          {"ATOM 3 O ALA 2 0.0 2.0 0.0 1.0", "an atom needs"},
          {"ATOM 3 O ALA 2 0.0 2.0 0.0 1.0 1.0 7", "an atom needs"},
          {"ATOM      3  O   ALA A   2      11.104   6.134  -6.504  1.00 20.00           O", "this is a PDB file"},
          {"ATOM", "an atom needs"},
          {"1.0 2.0 3.0", "this is no PQR record"}})
        expect_refusal({pqr(pair + line)}, std::string("in.pqr: line 6: ") + words);
    expect_refusal({pqr("REMARK\n")}, "has no ATOM or HETATM lines");
    expect_refusal({scratch / "absent.pqr"}, "No such file");
    expect_refusal({scratch.path()}, "Is a directory");
}

TEST_F(Md, RefusesBadOptions) {
    expect_refusal({"--particles", "0"}, "--particles needs a whole number from 1");
    expect_refusal({"--steps"}, "--steps needs a value");
    expect_refusal({"--fast"}, "there is no option --fast");
    expect_refusal({"--device", "cuda"}, "there is no device \"cuda\"");
    expect_refusal({pqr(pair), "--particles", "5"}, "one PQR file, or --particles");
    expect_refusal({pqr(pair), "--xyz", scratch / "./in.pqr"}, "is named twice");
    expect_refusal({"--xyz", "/no/such/folder"}, "cannot write /no/such/folder");
}

TEST_F(Md, FindsTheSameForcesHoweverTheWorkIsCut) {
    const Command system{"--particles", "1237", "--steps", "1"};
    const std::vector<double> whole = forces(system + Command{"--patch", "2000", "--threads", "1"});
    ASSERT_EQ(whole.size(), 3 * 1237);
    EXPECT_THAT(forces(system + Command{"--threads", "3"}), testing::Pointwise(testing::DoubleNear(1e-3), whole));
    EXPECT_THAT(forces(system + Command{"--patch", "99"}, has_mpi ? 3 : 1),
                testing::Pointwise(testing::DoubleNear(1e-3), whole));
}

TEST_F(Md, KeepsEnergyAndWritesATrajectory) {
    const std::string report =
        run({"--particles", "300", "--steps", "40", "--patch", "64", "--xyz", scratch / "t.xyz", "--xyz-every", "20"})
            .out;
    // Seconds, two rates, and the kinetic, potential and total energy.
    const auto row = [&](const std::string& step) {
        return numbers_in(report.substr(report.find(step) + step.size()));
    };
    const std::vector<double> first = row(" 0/40"), last = row("40/40");
    EXPECT_GT(last.at(3), 100);
    EXPECT_NEAR(last.at(5), first.at(5), 1e-3 * last.at(3));

    const std::string xyz = read_file(scratch / "t.xyz");
    EXPECT_EQ(std::ranges::count(xyz, '\n'), 3 * 302);
    EXPECT_THAT(xyz, HasSubstr("\n300\ntime=4 fs\nX "));
}

} // namespace
} // namespace cellar::test
