mod news;
mod sanctions;
