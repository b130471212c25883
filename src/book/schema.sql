CREATE TABLE positions (
    id INTEGER PRIMARY KEY,
    hash INTEGER NOT NULL,          -- the CRC-32 of stones
    rules TEXT NOT NULL,            -- as after newgame: '15 15 5 renju'
    turn TEXT NOT NULL,             -- 'black' or 'white'
    stones BLOB NOT NULL,           -- two bytes a stone, sorted: the row, plus 128 for white; the column
    imported INTEGER NOT NULL,      -- 1 if it came from a file

    games INTEGER NOT NULL,
    black_wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    white_wins INTEGER NOT NULL,

    comment TEXT,
    labels TEXT,                    -- JSON: [[row, column, text], ...]

    -- The value for the side to move, backed up by negamax. A kind is 'win' or 'loss', with plies as
    -- its amount; 'draw'; or 'cp', an estimate, with centipawns, nodes and depth.
    kind TEXT, amount INTEGER, nodes INTEGER, depth INTEGER,

    -- The result of a search of all moves here. The move is 32 * row + column.
    search_kind TEXT, search_amount INTEGER, search_nodes INTEGER, search_depth INTEGER,
    search_release TEXT, search_move INTEGER,

    -- The result of a search of the parent position for the move that leads here, converted to the
    -- side to move here.
    parent_kind TEXT, parent_amount INTEGER, parent_nodes INTEGER, parent_depth INTEGER,
    parent_release TEXT,

    -- Another program's opinion, in the representation of a Yixin database.
    claim_tag INTEGER, claim_value INTEGER, claim_depth INTEGER, claim_bound INTEGER,

    -- The sum of (y * y + x * x) cubed over the stones of the side to move, where y = 2 * row + 1 - rows and
    -- x = 2 * column + 1 - columns. All positions one move after another share it, so in the index they
    -- lie together, and listing the known moves reads a page or two.
    family INTEGER NOT NULL
) STRICT;
CREATE INDEX positions_by_hash ON positions (family, hash);

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    hash INTEGER NOT NULL,          -- the CRC-32 of line
    rules TEXT NOT NULL,
    line TEXT NOT NULL,             -- the rules, any set-up, and the moves as a move string
    black TEXT, white TEXT, event TEXT, date TEXT, round TEXT,
    result TEXT,                    -- 'black wins', 'white wins' or 'draw'
    sgf BLOB NOT NULL               -- the whole record, in UTF-8
) STRICT;
CREATE INDEX games_by_hash ON games (hash);

-- Which games reached which positions.
CREATE TABLE visits (
    position INTEGER NOT NULL,
    game INTEGER NOT NULL,
    PRIMARY KEY (position, game)
) STRICT, WITHOUT ROWID;
