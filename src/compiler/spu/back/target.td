// The SPU for LLVM's code generator. The instructions come from the table, by way of write_records.cpp.
include "llvm/Target/Target.td"

let Namespace = "SPU" in
foreach n = 0...127 in
  def R#n : Register<"$"#n>, DwarfRegNum<[n]>;

class Registers<list<ValueType> types>
    : RegisterClass<"SPU", types, 128, (add (sequence "R%u", 3, 79), R2, (sequence "R%u", 80, 127), R0, R1)> {
  let Size = 128;
}

// Every type lives in the same registers.
def Quadword : Registers<[v4i32, v16i8, v8i16, v2i64, v4f32, v2f64, i32, f32, i64, f64]>;
// Inline assembly takes an operand's size from the first type of its class.
def Word : Registers<[i32, f32]>;
def Doubleword : Registers<[i64, f64]>;

def Preserved : CalleeSavedRegs<(sequence "R%u", 80, 127)>;

// TSFlags holds the number of the row in the table.
class Row<int number, dag outs, dag ins, string text> : Instruction {
  let Namespace = "SPU";
  let OutOperandList = outs;
  let InOperandList = ins;
  let AsmString = text;
  let Size = 4;
  let hasSideEffects = 0;
  let mayLoad = 0;
  let mayStore = 0;
  bits<8> row = number;
  let TSFlags{7...0} = row;
}

class Cheap { bit isReMaterializable = 1; bit isAsCheapAsAMove = 1; }
class Load { bit mayLoad = 1; bit isReMaterializable = 1; }
class Store { bit mayStore = 1; }
class Effect { bit hasSideEffects = 1; }
class Branch { bit isBranch = 1; bit isTerminator = 1; }
class Jump : Branch { bit isBarrier = 1; }
class Indirect { bit isIndirectBranch = 1; }
class Tied { string Constraints = "$t = $u"; }

include "spu_rows.td"

// A use of an instruction that the code generator must tell from its other uses.
class Use<Row base, dag outs, dag ins, string text> : Row<!cast<int>(base.row), outs, ins, text>;

let isCall = 1, Defs = [R0], Uses = [R1] in {
  def call : Use<row_brsl, (outs), (ins i32imm:$i), "brsl\t\\$0,${i}">;
  def call_indirect : Use<row_bisl, (outs), (ins Quadword:$a), "bisl\t\\$0,${a}">;
}
let isReturn = 1, isTerminator = 1, isBarrier = 1, Uses = [R1] in {
  def return_ : Use<row_bi, (outs), (ins Quadword:$a), "bi\t${a}">;
  let isCall = 1 in {
    def tail_call : Use<row_br, (outs), (ins i32imm:$i), "br\t${i}">;
    def tail_call_indirect : Use<row_bi, (outs), (ins Quadword:$a), "bi\t${a}">;
  }
}

// The stack pointer is always aligned, so these are constants.
let isReMaterializable = 1, isAsCheapAsAMove = 1 in
foreach op = ["cbd", "chd", "cwd", "cdd"] in
  def op#"_constant" : Use<!cast<Row>("row_"#op), (outs Quadword:$t), (ins i32imm:$i), op#"\t${t},${i}(\\$1)">;

let isReMaterializable = 1, isAsCheapAsAMove = 1 in
def frame_address : Use<row_ai, (outs Quadword:$t), (ins Quadword:$a, i32imm:$i), "ai\t${t},${a},${i}">;

// The size of the frame's part below what alloca gives, which is known only after register allocation.
let isPseudo = 1 in
def link_area_size : Use<row_il, (outs Quadword:$t), (ins), "">;

// How far position-independent code is from where it was linked.
let Size = 12, Defs = [R79] in
def load_bias : Use<row_sf, (outs Quadword:$t), (ins), "ila\t${t},.+8; brsl\t\\$79,.+4; sf\t${t},${t},\\$79">;

let hasSideEffects = 1 in
def halt : Use<row_stopd, (outs), (ins), "stopd\t\\$0,\\$0,\\$0">;

// Pads to an even word, after code whose size is not known.
let Size = 0 in
def align_pair : Use<row_nop, (outs), (ins), ".p2align\t3">;

let Size = 0, Defs = [R1], Uses = [R1] in {
  def begin_call : Use<row_nop, (outs), (ins i32imm:$size, i32imm:$unused), "">;
  def end_call : Use<row_nop, (outs), (ins i32imm:$size, i32imm:$unused), "">;
}

def Instructions : InstrInfo;
def SPU : Target { let InstructionSet = Instructions; }
