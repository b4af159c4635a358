// Package accounts keeps what outlasts a room in a SQL database: accounts with their profiles, bans and leaderboards.
// The database is SQLite or PostgreSQL, and one set of queries serves both.
//
// A room holds an account from [DB.Claim] until it delivers the account's release. Meanwhile the room's save has the
// true profile, and the database has a copy. [DB.Deliver] writes what one save sends, and may be repeated.
//
// Transactions lock rows in one order, so that nodes never deadlock: deliveries, the counter of bans, boards, and last
// accounts by id.
package accounts
