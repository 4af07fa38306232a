"""The distances and shares by which a PDF is cut. They were set by hand, on published papers.

A distance is in ems of the type at hand, unless its comment says points. Limits on the amount of work stand in the
files that they guard.
"""

# Characters and words
SPACE = 0.14  # the least gap between two words
ITALIC_SPACE = 0.03  # the least that is left of a space when a letter leans over it
SAME_TYPE = 0.05  # how far the size or the baseline may differ within one run or paragraph
SLANT = 0.05  # quarter turns from upright
SMALLEST_TYPE, LARGEST_TYPE = 0.5, 40.0  # points
HAIRLINE = 0.05  # a narrower character in very large type shows that its font states a false size
ALIKE_BITMAP = 0.3  # a guessed size within this share of the page's usual one is taken to be that
ASCENT, DESCENT = 0.7, 0.15  # of a word's box, from its baseline
SMALLER = 0.88  # the largest size of a script, as a share of its base's
SCRIPT_GAP = 0.4  # the widest between a number and its script
SCRIPT_REACH = 0.6  # the farthest that a script is raised or lowered
OFF_BASELINE, RAISED, SHIFTED = 0.08, 0.15, 0.2  # from these on, text is moved, a superscript, and a script at any size
BACKSTEP = 0.5  # how far to the left of a word its next run may start
KERNING = 0.1  # the most that letters of one word overlap, or digits of one number stand apart

# The ink of signs whose font does not name them, and of signs that are drawn as rules
MINUS_THICKNESS, MINUS_WIDTH = 0.13, 0.4
MINUS_LOWEST, MINUS_HIGHEST = 0.15, 0.45  # above the baseline
POINT_WIDTH, POINT_HEIGHT = 0.22, 0.2
ON_BASELINE, COMMA_DEPTH = 0.04, 0.06
SHORTEST_SIGN, TALLEST_SIGN, WIDEST_SIGN = 0.45, 0.75, 0.9
SQUARE = 0.2  # how far the ratio of a ± sign's sides may be from 1
UNDERSCORE_LOWEST, UNDERSCORE_HIGHEST = -0.3, 0.1
SIGN_GAP = 0.25  # the widest between a drawn sign and its word

# Spaces along a line
THIN_SPACE = 0.3  # as between groups of digits
WORD_SPACE = 0.42  # the widest space of ordinary type
HEADING_SPACE = 0.52  # the widest inside a heading that spans columns
LOOSE_SPACE = 0.6  # a wider gap may part the cells of a ruled table
TYPEWRITER_SPACE = 0.66
CELL_GAP = 0.9  # a wider gap parts cells
JUSTIFIED_SPACE = 1.3
SPREAD_GAP = 3.0  # the widest on either side of a ±
INDENT = 2.0
WIDEST_GUTTER = 12.0  # between the columns of a table

# Heights
SAME_BASELINE = 0.1
SAME_LEVEL = 0.3
CENTRED = 0.4  # how far a label may be from the middle of its rows
OWN_LINE = 0.85  # lines that are closer than this overlap, so only one of them is a row
CLOSER = 0.9  # a wrapped line is nearer to its own row than this share of its distance to the next
LABEL_LEADING, CAPTION_LEADING, PARAGRAPH_LEADING = 1.35, 1.5, 2.2  # the widest between two lines of each
UNFINISHED_LEADING, TITLE_LEADING = 2.3, 2.6  # the same in a caption, in mid-sentence and after a bare 'Table 3'

# Rules, in points
THICKEST_RULE, SHORTEST_RULE = 3.2, 1.8
RULE_JOINT = 2.6  # the widest break in one rule
SAME_RULE = 0.7  # how far strokes of one rule may be out of line
SAME_END = 3.5  # how far the ends of one table's rules may differ
DOUBLE_RULE = 7.0  # the tallest empty band inside a table
NARROWEST_TABLE = 60.0

# The extent of a table
HEADING_GAP, RULED_ROW_GAP, OPEN_ROW_GAP = 0.8, 1.2, 2.0  # the widest before a line that belongs to it
TALLEST_BLANK = 4.0  # between its rules
TITLE_BAND = 2.4  # a taller band with only a title parts two tables
OVERHANG = 3.0  # how far a row may run past the right end of the rules
PARAGRAPH_WIDTH = 20.0  # the least of a line of running text
SMALLEST_ROW, LARGEST_ROW = 0.6, 1.35  # sizes of type, as shares of the table's
ALIKE_ROWS, ALIKE_LABELS = 0.1, 0.15  # how far their size may be from the table's, as a share
FARTHEST_CAPTION, FARTHEST_DOUBTFUL_CAPTION = 6.0, 2.5  # the latter from a table with few numbers and no rules
FARTHEST_PART = 4.0  # from another part of the table
CAPTION_ASIDE = 8.0  # how far to the left of its table a caption may end
CAPTION_LABEL_GAP = 4.0  # the widest between 'Table 3' and its text

# Columns and headings
TOUCH = 0.3  # points that two columns may share
LABEL_GAP = 0.5  # the least between a label and the row beside it
IN_LINE = 0.25  # how far a heading may be from lining up with its column
OFF_CENTRE = 1.2  # how far a heading may stand from the middle of its columns
FULL_RULE = 0.85  # the least share of the table's width
MOST = 0.6  # the share that counts as most of the rows, cells or values
FEW_LABELS = 0.7  # the largest share of the rows that have a label, in a column that names groups
NEARLY_ALL = 0.8
