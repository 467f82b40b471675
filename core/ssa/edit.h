// Cutting, copying and pasting control flow.
//
// Splitting and joining blocks never disturbs a phi, because the block that has the outgoing edges keeps its identity:
// a split moves the first half to a new block, and a join moves the first block into the second. A jump that is cut and
// pasted keeps its sources in the phis of its target.
//
// An edit that adds or drops edges leaves phis to its caller. Either turn the phis concerned into registers first (see
// registers.h), or call mend_phis() afterwards.

#pragma once

#include "core/ssa/cursor.h"
#include "core/ssa/shader.h"

namespace shakedown::ssa {

// Moves all that comes before the cursor in its block, the phis at least, to a new block, and puts `construct`
// between the two.
void split_block(Cursor cursor, Construct& construct, alloc::Site site = alloc::Site::current());

// Takes out all that lies between two cursors whose blocks are in one region, and joins what is left. `end` stays
// valid, and marks the gap. If they are in different blocks, the phis of the last leave with the edges that they merge.
//
// The result is owned by `owner`, and still uses its values. It must be pasted or discarded.
Region& cut(alloc::Owner owner, Cursor begin, Cursor end);

// All of a region but the phis of its first block, its last jump included. What is left is one block.
Region& cut(alloc::Owner owner, Region& region);

// Moves the contents of a region that was cut or cloned to the cursor, which stays valid, and ends up after them. The
// first block has no phis. If the last ends in a jump, the cursor is at the end of a block that has none.
void paste(Cursor cursor, Region& contents, alloc::Site site = alloc::Site::current());

// Stops a region that was cut or cloned from using anything. Remaining uses of its values, which can only be in dead
// code or in phis that are about to be mended, become undefined.
void discard(Region& contents);

// Discards an if or a loop, and joins the blocks around it, the second of which has no phis. Returns the gap.
Cursor remove_construct(Construct& construct);

// Drops phi sources whose edge is gone, adds an undefined source for each new edge, and makes a phi with no edge left
// undefined.
void mend_phis(Function& function);

}  // namespace shakedown::ssa
